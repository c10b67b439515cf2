"""From a folder of saved notebooks to a gradebook and feedback pages."""
