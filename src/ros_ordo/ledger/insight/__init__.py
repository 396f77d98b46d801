"""Queries, measures, reports and exports of the history."""
