"""How accurate a prediction is, judged on known labels that are held out."""
