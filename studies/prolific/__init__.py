"""Who a visitor from Prolific is. What they do here is in questions.pay."""
