"""Recording a handoff, and judging later whether it still holds."""
