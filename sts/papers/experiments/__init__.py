"""Cross-validation, ablation and the side experiments of the papers."""
