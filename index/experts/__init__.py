"""What the experts' embeddings mean: how they are pooled and how they are compared."""
