"""The dashboard as one person sees it in Chromium."""
