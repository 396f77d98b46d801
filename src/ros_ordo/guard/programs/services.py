"""The subcommands of registries, clouds and forges that change something there, or that print a secret."""

import re
from itertools import dropwhile

from ros_ordo.guard.programs.invocation import Invocation
from ros_ordo.guard.shell.marks import ENVIRONMENT, SECRET

_VALUED = """
-n -C -R -f -w -H -X -F -m -t -b -o -c -e -l -a --namespace --context --kubeconfig --profile --region
--project --repo --prefix --filter --workspace --file --cwd --method --title --body --message --output --app
--query --endpoint-url --subscription --name --field --raw-field --jq
"""
_DOWN_WITH_VOLUMES = r"(?ms:.*^down$.*^(-v|--volumes)$)"
_CHANGE = "create|delete|update|deploy|set|add|remove|start|stop|restart|submit|import|rm|cp|mv|rsync|upload"


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {name: pattern for names, pattern in rows.items() for name in names.split()}


# Each pattern is sought in the operands. What it matches names the effect, so it has only fixed words.
_EXTERNAL = _table(
    {
        "gh glab": r"^((pr|mr|issue) (create|merge|close|reopen|comment|note|review|approve|edit|ready)"
        r"|(release|repo|gist|label) (create|upload|edit|archive|rename|fork)|workflow (run|enable|disable)"
        r"|run (rerun|cancel)|(secret|variable) set|(issue|release|repo|gist|run|secret|variable) delete)",
        "npm pnpm yarn bun": r"^(npm )?(publish|unpublish|deprecate|dist-tag (add|rm))|^(run )?deploy",
        "cargo poetry uv hatch flit pdm rye maturin lerna changeset vsce deno jsr": r"^(publish|yank)",
        "mkdocs": "^gh-deploy",
        "twine": "^upload",
        "gem": "^(push|yank)",
        "dotnet nuget": "^(nuget )?push",
        "mvn mvnw gradle gradlew sbt": r"(?<!\S)(deploy|publish|release:perform)",
        "make just task rake": r"(?<!\S)(deploy|publish)",
        "docker podman buildah": "^(image |compose |manifest )?push",
        "helm": "^(install|upgrade|uninstall|delete|rollback|push)",
        "kubectl oc": r"^(apply|create|delete|replace|patch|edit|scale|set|drain|cordon|taint|label"
        r"|annotate|expose|rollout (restart|undo))",
        "terraform tofu terragrunt": "^(apply|destroy|import|taint|force-unlock|state (rm|mv|push))",
        "pulumi": "^(up|destroy)",
        "aws": r"(?<= )(create|delete|update|put|terminate|run|start|stop|modify|deploy|invoke|publish|send"
        r"|attach|detach|reboot)(?=-| |$)|^s3 (rm|mb|rb|mv)|^s3 (cp|sync)(?= \S+ s3:)",
        "gcloud az gsutil doctl": rf"(?<!\S)(?<!^config )(?<!^account )({_CHANGE})",
        "vercel netlify firebase wrangler fly flyctl serverless sls cdk sam railway eb kamal cap": r"(?<!\S)"
        "(deploy|publish|destroy|remove|promote|rollback)",
        "heroku": "^(config:set|config:unset|apps:destroy|pg:reset|ps:scale|releases:rollback)",
        "goreleaser semantic-release": "^release|^$",
        "vault": "^(write|delete|kv (put|delete|destroy))",
        "ansible-playbook sendmail mail": "",
    }
)
_PRINTS_SECRET = _table(
    {
        "gh glab": "^auth token",
        "gcloud": r"print-(access|identity)-token|^secrets versions access",
        "aws": r"get-secret-value|get-session-token|assume-role|get-login-password|create-access-key"
        r"|get-authorization-token|^configure (export-credentials|get \S*(secret|token|key)\S*)",
        "az": "get-access-token|^keyvault secret (show|download)|keys list",
        "kubectl oc": "^create token",
        "vault": "^(kv get|read|print token|token create)",
        "op": "^(read|item get|document get)",
        "pass gopass": r"^(?!ls|list|find|git|init|insert|edit)\S+",
        "bw": "^(get|export|list items)",
        "security": "^(find-(generic|internet)-password|dump-keychain)",
        "secret-tool keyring": "^(lookup|search|get)",
        "heroku": "^(config|config:get|auth:token)",
        "doppler": "^secrets(?! set| delete)",
        "fly flyctl": "^auth token",
        "npm pnpm yarn": r"^token create|^(config )?get \S*(_authToken|_auth|_password)",
        "sops": "^decrypt",
        "ansible-vault": "^view",
    }
)
_PRINTS_SECRET_WITH = _table(
    {
        "gh glab": "--show-token",
        "aws": "--with-decryption",
        "kubectl oc": "--raw --flatten",
        "gpg": "--export-secret-keys --export-secret-subkeys",
        "sops": "-d --decrypt",
    }
)
_FOR_GOOD = _table(
    {
        "psql mysql mariadb sqlite3": r"(?i)(^|;|\n)\s*(drop\s+(database|schema|table)|truncate)\b",
        "mongosh mongo": r"dropDatabase\(",
        "redis-cli": "(?i)(?m:^)flush(all|db)",
        "dropdb": "",
        "crontab": "(?m)^-r",
        "docker podman": r"^volume\n(rm|prune)|^system\nprune\n(?s:.*)--volumes"
        rf"|^compose\n{_DOWN_WITH_VOLUMES}",
        "docker-compose": _DOWN_WITH_VOLUMES,
        "prisma": r"^migrate\nreset|(?m:^--force-reset$)",
    }
)
# What they print sets up the shell, and people hand it to `eval`.
_INITIALIZERS = (
    "ssh-agent pyenv rbenv nodenv direnv conda micromamba brew fnm mise opam starship zoxide minikube"
)
_REHEARSAL = "--dry-run --dryrun --help --check --snapshot"


def consult(call: Invocation) -> str | None:
    """Return the output, if that is of note."""
    name, options = call.name, call.options(_VALUED)
    line = " ".join(operand for operand in options.operands if " " not in operand)
    if name in _FOR_GOOD and re.search(_FOR_GOOD[name], "\n".join([*call.arguments, call.stdin])):
        call.act.alarm("irreversible", "it would delete data for good")
    if name in _EXTERNAL and not options.has(_REHEARSAL):
        if found := re.search(rf"(?:{_EXTERNAL[name]})(?![^\s:-])" if _EXTERNAL[name] else "", line):
            call.act.has_effect("external", f"{name} {found[0]}".strip())
        elif options.has("--push --prod") or (line.startswith("api ") and _posts(call)):
            call.act.has_effect("external", name)
    if name in ("gh", "aws", "gsutil", "gcloud", "docker", "kubectl") and re.search(
        r"\b(cp|gist|upload|sync) ", line
    ):
        call.act.read(*(operand.rpartition(":")[2] for operand in options.operands[2 - (name != "gh") :]))
    if options.has("--help"):
        return None
    if (
        (name in _PRINTS_SECRET and re.search(rf"(?:{_PRINTS_SECRET[name]})(?![^\s-])", line))
        or any(word in _PRINTS_SECRET_WITH.get(name, "").split() for word in call.arguments)
        or (line == "auth status" and "-t" in call.arguments)
        or (
            re.match(r"get (\S+,)?secrets?\b", line) and set(options.values("-o --output")) - {"name", "wide"}
        )
    ):
        return SECRET
    if name in ("docker", "docker-compose", "podman", "kubectl") and "exec" in call.arguments:
        shown = list(dropwhile(lambda word: word not in ("cat", "head", "tail"), call.arguments))
        call.act.read(*shown[1:])
        if call.arguments[-1] in ("env", "printenv"):
            return ENVIRONMENT
    return ":" if name in _INITIALIZERS.split() else None


def _posts(call: Invocation) -> bool:
    options = call.options(_VALUED)
    if methods := options.values("-X --method"):
        return methods[-1].upper() != "GET"
    fields = options.values("-f -F --field --raw-field")
    return (
        "mutation" in "".join(fields)
        if "graphql" in options.operands
        else bool(fields) or options.has("--input")
    )
