"""Why an effect was not run, or not settled."""

from ros_ordo.errors import RosError


class AlreadySucceeded(RosError):
    """An earlier attempt at the effect succeeded, so there is nothing to do."""

    code = "already-succeeded"


class EffectUnsettled(RosError):
    """An earlier attempt may have taken effect, or forbids a retry."""

    code = "effect-unsettled"


class EffectInProgress(RosError):
    """Another process or thread holds the effect's lock."""

    code = "effect-in-progress"


class NotPersisted(RosError):
    """The record has no place that would outlast this machine."""

    code = "not-persisted"
