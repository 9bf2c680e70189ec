"""The largest policies and the boldest length fields, in a process with little memory and time."""

import resource
import subprocess
from collections import namedtuple
from functools import cache

import pytest
from pairc.emit.runtime import runtime_files
from support.auditing import library, source, traced_program

SPEC = """scheme limits
message Dealt { policy: Policy, shares: List[Zr] }
message Nested { rows: List[List[List[Bool]]], points: List[GT], names: Map[Bytes, Bytes] }
algorithm deal(policy: Policy) -> Dealt {
    lambda = share(policy, 7)
    return Dealt { policy, shares: [reveal(each) for each in lambda] }
}
algorithm rows_of(policy: Policy) -> List[Bytes] {
    return [x for x in policy]
}
algorithm gather(d: Dealt, attrs: Set[Bytes]) {
    require sum(d.shares[i] * w for i, w in recover(d.policy, attrs)) == 7
}
algorithm compare(d: Dealt, attrs: Set[Bytes]) -> Int {
    return len(recover(d.policy, expand(attrs)))
}
"""
OK, BAD_POLICY, BAD_ENCODING = 0, 7, 8
MB = 1 << 20
Outcome = namedtuple("Outcome", "status memory blocks reason")


@cache
def program():
    return traced_program(
        library(SPEC), runtime_files("tools/audit/heap.*") | {"limits.c": source("limits.c")}
    )


def capped(kind, data):
    def cap():
        for limit, most in (
            (resource.RLIMIT_AS, 128 * MB),
            (resource.RLIMIT_CPU, 60),
            (resource.RLIMIT_STACK, 96 << 10),
        ):
            resource.setrlimit(limit, (most, most))

    result = subprocess.run(
        [program(), kind], input=data, capture_output=True, preexec_fn=cap, env={}, check=True
    )
    *numbers, reason = result.stdout.decode().rstrip("\n").split(" ", 3)
    return Outcome(*map(int, numbers), reason)


def names(count, width=1):
    return [f"a{index:0{width}}" for index in range(count)]


def gate(needed, count):
    return f"{needed} of ({', '.join(names(count))})"


def nest(depth):
    return "".join(f"2 of (a{level}, b, " for level in range(depth)) + "c" + ")" * depth


COMPARISON = "n" * 255 + " >= 3"
AT_A_LIMIT = {
    "bytes": "a" * MB,
    "rows": " and ".join(names(16384)),
    "rows and bytes": " or ".join(names(16384, 59)),
    "rows from comparisons": " and ".join([COMPARISON] * 2000),
    "depth": nest(64),
    "inputs": gate(1023, 1024),
}
PAST_A_LIMIT = {
    "bytes": ("a" * (MB + 1), "1 MB"),
    "rows": (" and ".join(names(16385)), "16,384"),
    "rows from comparisons": (" and ".join([COMPARISON.replace("3", str(2**63 + 1))] * 300), "16,384"),
    "depth": (nest(65), "64"),
    "brackets": ("(" * MB, "64"),
    "inputs": (gate(2, 1025), "1,024"),
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.exhaustive] * (name == "bytes")) for name in AT_A_LIMIT]
)
def test_a_policy_at_a_limit_works(name):
    outcome = capped("policy", AT_A_LIMIT[name].encode())
    assert outcome.status == OK and outcome.memory < 48 * MB


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_policy_past_a_limit_is_refused_quickly_and_told_which(name):
    text, limit = PAST_A_LIMIT[name]
    outcome = capped("policy", text.encode())
    assert outcome.status == BAD_POLICY and limit in outcome.reason
    assert outcome.memory < 16 * MB and outcome.blocks < 100 * len(text)


def length(n):
    return bytes([n]) if n < 0x80 else bytes([n & 0x7F | 0x80]) + length(n >> 7)


@pytest.mark.parametrize("claim", [1001, 2**20, 2**31, 2**32 + 1, 2**62, 2**63, 2**64 + 1], ids=hex)
def test_a_length_that_the_input_cannot_fill_allocates_nothing(claim):
    places = [b"", b"\1", b"\1\1", b"\0", b"\0\0", b"\0\0\1", b"\0\0\1\0"]
    for before in places:
        outcome = capped("record", before + length(claim) + bytes(1000))
        assert outcome.status == BAD_ENCODING and outcome.memory <= 4096


def test_a_count_of_large_items_is_judged_by_their_size():
    outcome = capped("record", b"\0" + length(100_000) + bytes(100_000))
    assert outcome.status == BAD_ENCODING and outcome.memory <= 4096


def test_nested_counts_that_each_claim_the_whole_input_stay_in_proportion():
    size = 200_000
    outcome = capped("record", length(size) * 3 + bytes(size))
    assert outcome.status == BAD_ENCODING and outcome.memory < 64 * size
    full = capped("record", length(size) + bytes(size + 2))
    assert full.status == OK and full.memory < 64 * size
