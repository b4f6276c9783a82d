"""The only code that writes to a working tree: lock, addendum, restore, waivers and init."""
