"""Language models and scorers, behind the protocols that zip/ defines."""
