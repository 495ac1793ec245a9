"""SIP: audio frames and key presses in and out, and nothing else."""
