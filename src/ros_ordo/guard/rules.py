"""Each rule's verdict by default, and what it tells an agent to do instead."""

RULES = {
    "credentials": (
        "deny",
        "Work from a template such as .env.example, let the program load the file itself, or ask the person.",
    ),
    "secrets": ("deny", 'Pass it straight to the program that needs it, or test it with [ -n "$NAME" ].'),
    "removal": (
        "deny",
        "Remove only named folders inside the project or a temporary folder, or ask the person.",
    ),
    "discard": ("deny", "Keep the work with `git stash` or a commit, or undo your own change with an edit."),
    "forced-push": ("deny", "Push to a branch of your own, with --force-with-lease if you rebased it."),
    "destructive": ("deny", "Leave that to the person."),
    "ledger": ("deny", "Add a new record with `ros capture`, or ask the person to amend the ledger."),
    "own-rules": ("deny", "Use `ros task submit` and `gate`, or tell the person what you need, and why."),
    "persons-word": ("ask", "Go on only if the person said so."),
    "irreversible": ("ask", "Make sure that nothing is lost, or ask the person."),
    "unreadable": ("ask", "Spell it out as plain commands with literal paths."),
}
# No grant lifts these, and the `minimal` preset keeps only these.
PROTECTING = ("ledger", "own-rules")
PRESETS = {
    "default": {"read": "pass", "write": "pass", "exec": "pass", "external": "ask"},
    "strict": {"read": "pass", "write": "ask", "exec": "ask", "external": "ask"},
    "minimal": {"read": "pass", "write": "pass", "exec": "pass", "external": "pass"},
}
