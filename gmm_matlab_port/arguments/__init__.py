"""What every public function shares: arrays, labels, columns, options, outputs and axis order."""
