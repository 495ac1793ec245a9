"""`dragoman serve`: joins the SIP line, the engine worker, the store and the console."""
