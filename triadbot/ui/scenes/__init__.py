"""What each message says and shows. A scene sends nothing: it returns a Post."""
