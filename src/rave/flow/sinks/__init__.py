"""The ledger of sinks, and what each kind of sink tolerates."""
