"""Every public function, class, method and command, timed at three sizes."""
