"""What learned normalizers and taggers share: arrays, folds, folders, fine-tuning and few-shot prompts."""
