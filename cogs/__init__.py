"""Each feature has one cog, which reads a request from Discord, calls the feature and replies."""
