"""Detection of coordinated mentions, and their splitting into members.

In "human T and B lymphocytes", "and" is a separator, "human T" and "B lymphocytes" are the segments around
it, "T" and "B" are the conjuncts, and "human" and "lymphocytes" are shared. The members are "human T
lymphocytes" and "human B lymphocytes".
"""
