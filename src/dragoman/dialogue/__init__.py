"""One call's turn-taking, and the engines that all calls share."""
