"""What trained taggers and normalizers share: their folders, fine-tuning and few-shot prompts."""
