"""Reports for tests, on the timings that come with pairc."""

import json
from dataclasses import replace

from pairc.cli import main
from pairc.cost.estimate import shipped_timings
from pairc.report.analysis import Analysis
from pairc.report.build import report_of
from pairc.toolchain.calibration import likely_backend


def analysis_of(compilation, backend=None):
    return Analysis(
        compilation, shipped_timings(compilation.curve, backend or likely_backend(compilation.curve))
    )


def report_on(compilation, **options):
    return report_of(analysis_of(compilation), **options)


def work_of_calls(compilation):
    """For each algorithm, what its first call in a test takes."""
    calls = replace(analysis_of(compilation), with_halves=False).traces.calls
    counts = {name: call.traces["whole"][0].counts() for name, call in calls.items()}
    return {
        name: {
            "pairings": found.pairings,
            "final exponentiations": found.final_exponentiations,
            "multiplications": found.variable_base_exponentiations + found.fixed_base_exponentiations,
            "those without a table": found.variable_base_exponentiations,
        }
        for name, found in counts.items()
    }


def printed(capsys, *words, status=0):
    """What the command prints: to stdout if it succeeds, and else to stderr."""
    try:
        found = main([str(word) for word in words])
    except SystemExit as stop:
        found = stop.code
    out, err = capsys.readouterr()
    assert found == status, err
    return err if status else out


def printed_json(capsys, *words):
    return json.loads(printed(capsys, *words, "--json"))
