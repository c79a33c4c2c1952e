{
 "format": "appfp-fingerprint",
 "version": 1,
 "name": "alpha",
 "reference": "instructions",
 "cpu": "Model-1",
 "cpu_name": "A CPU",
 "core": "cpu",
 "runs": [
  {
   "program": "job",
   "wall_ns": 1000000000,
   "cpu_ns": 1000000000,
   "slices": 200,
   "reference_total": 1500000000,
   "user_share": null,
   "speed": 1500000000,
   "speed_deciles": "13816 13816 13816 13816 14162 14509 14509 14509 14509",
   "shape": {
    "processes": 1,
    "threads": 1
   },
   "events": [
    {
     "name": "b",
     "r": 1.0,
     "total": 510000000,
     "counted": 1.0,
     "windows": 200,
     "deciles": "12612 12612 12612 12612 12612 12612 12892 12948 12948",
     "starts": [
      "12612 12612 12612 12612 12612 12612 12892 12948 12948"
     ]
    },
    {
     "name": "c",
     "r": 1.0,
     "total": 115000000,
     "counted": 1.0,
     "windows": 200,
     "deciles": "10309 10309 10510 11513 11513 11513 11513 11513 11513",
     "starts": [
      "10309 10309 10510 11513 11513 11513 11513 11513 11513"
     ]
    },
    {
     "name": "d",
     "r": -1.0,
     "total": 28000000,
     "counted": 1.0,
     "windows": 200,
     "deciles": "8987 8987 8987 8987 8987 8987 10328 10597 10597",
     "starts": [
      "8987 8987 8987 8987 8987 8987 10328 10597 10597"
     ]
    },
    {
     "name": "a",
     "r": -1.0,
     "total": 6500000,
     "counted": 1.0,
     "windows": 200,
     "deciles": "7601 7601 7601 7601 7601 7601 8854 9105 9105",
     "starts": [
      "7601 7601 7601 7601 7601 7601 8854 9105 9105"
     ]
    }
   ],
   "totals": {}
  }
 ]
}
