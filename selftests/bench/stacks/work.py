# SPDX-License-Identifier: GPL-2.0-only
"""usage: work.py ROUNDS. A fixed amount of work in the interpreter and in its C modules."""
import json
import re
import sys
import zlib

for _ in range(int(sys.argv[1])):
    rows = [{'name': f'row {n}', 'squares': [i * i for i in range(n % 20)]} for n in range(500)]
    text = json.dumps(sorted(rows, key=lambda row: -len(row['squares'])), indent=1)
    json.loads(zlib.decompress(zlib.compress(re.sub(r'\s+', ' ', text).encode())))
