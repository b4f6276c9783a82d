"""SSH keys and signatures, and what an approver signs."""
