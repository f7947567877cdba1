"""One function a command. Each picks the defaults, loads the models and joins the stages."""
