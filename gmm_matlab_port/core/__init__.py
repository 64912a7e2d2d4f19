"""The mathematics: 0-based labels, component axis first, policies as arguments."""
