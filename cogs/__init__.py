"""One thin cog per feature: read the request, call triadbot, reply."""
