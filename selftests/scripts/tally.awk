# SPDX-License-Identifier: GPL-2.0-only
# Counts the results in the output of scripts/test, lists the failures, and fails if there are any.

function fail(what) {
	failures[++failed] = place ": " what
}

# A program's own failures explain its status. kselftest's status for "all skipped" is 4.
function finish(status) {
	if (status == "")
		fail(program ": did not finish")
	else if (plan == "")
		fail(program ": printed no plan, and ended with status " status)
	else if (results != plan)
		fail(program ": gave " results " results for a plan of " plan ", and status " status)
	else if (status != 0 && failed == failed_before && !(status == 4 && skipped > skipped_before))
		fail(program ": ended with status " status)
	else if (plan == 0 && skipped == skipped_before)
		fail(program ": has no tests")
	program = ""
}

/^# (place|program|failure): / && program != "" { finish("") }
/^# place: / { place = substr($0, 10) }
/^# failure: / { fail(substr($0, 12)) }
/^# program status: / && program != "" { finish($4) }
/^# program: / {
	program = substr($0, 12)
	plan = ""
	results = 0
	failed_before = failed + 0
	skipped_before = skipped + 0
}
program == "" { next }
/^1\.\.[0-9]+/ { plan = substr($1, 4) + 0 }
/^(not )?ok( |$)/ { results++ }
/^not ok( |$)/ { fail(program ": " $0) }
/^(ok|1\.\.0) / && toupper($0) ~ /# *SKIP/ { skipped++; next }
/^ok( |$)/ { passed++ }

END {
	if (program != "")
		finish("")
	if (passed + failed + skipped == 0)
		fail("no test ran")
	for (i = 1; i <= failed; i++)
		print "FAILED " failures[i]
	printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
	exit failed > 0
}
