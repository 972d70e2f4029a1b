"""Splitting two texts into words and measuring how each word relates to each other one."""
