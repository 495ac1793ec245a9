"""An interpreter that you can phone."""
