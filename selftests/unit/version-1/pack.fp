{
 "format": "appfp-fingerprint",
 "version": 1,
 "name": "pack",
 "reference": "user-share",
 "cpu": "A CPU",
 "cpu_name": "A CPU",
 "runs": [
  {
   "program": "job",
   "wall_ns": 210000000,
   "cpu_ns": 210000000,
   "slices": 42,
   "reference_total": null,
   "user_share": 0.95,
   "speed": null,
   "speed_deciles": null,
   "shape": {
    "processes": 1,
    "threads": 1
   },
   "events": [
    {
     "name": "syscalls",
     "r": null,
     "total": 235,
     "counted": 1.0,
     "windows": 42,
     "deciles": "693 693 693 693 693 693 693 693 693",
     "starts": []
    }
   ],
   "totals": {},
   "parts_ns": "25000000 25000000 25000000 25000000 35000000 25000000 25000000 25000000",
   "parts_user_ns": "23750000 23750000 23750000 23750000 33250000 23750000 23750000 23750000",
   "parts_faults": "0 0 0 0 0 0 0 0",
   "calls": {
    "close": "2 0 0 0 0 0 0 0",
    "mmap": "8 0 0 0 0 0 0 0",
    "set_tid_address": "1 0 0 0 0 0 0 0",
    "mprotect": "3 0 0 0 0 0 0 0",
    "brk": "1 0 0 0 0 0 0 0",
    "access": "1 0 0 0 0 0 0 0",
    "arch_prctl": "1 0 0 0 0 0 0 0",
    "openat": "2 0 0 0 0 0 0 0",
    "newfstatat": "2 0 0 0 0 0 0 0",
    "execve": "1 0 0 0 0 0 0 0",
    "rt_sigaction": "12 0 0 0 0 0 0 0",
    "read": "16 20 20 20 28 20 20 16",
    "write": "4 5 5 5 7 5 5 4",
    "exit_group": "0 0 0 0 0 0 0 1"
   }
  }
 ]
}
