{
 "format": "appfp-fingerprint",
 "version": 1,
 "name": "phases",
 "reference": "instructions",
 "cpu": "GenuineIntel-6-5E",
 "cpu_name": "Intel Core Processor (Skylake)",
 "core": "cpu",
 "runs": [
  {
   "program": "drive",
   "wall_ns": 324163206,
   "cpu_ns": 322373062,
   "slices": 325,
   "reference_total": 643717709,
   "user_share": 0.9846,
   "speed": 1996809861,
   "speed_deciles": "13816 13816 13816 13911 14552 14829 14913 14914 14914",
   "shape": {
    "processes": 1,
    "threads": 1
   },
   "fitness": {
    "flaw": null,
    "extent": "whole",
    "exit_status": 0,
    "signal": 0,
    "child_signal": 0
   },
   "events": [
    {
     "name": "r0124",
     "r": 1.0,
     "total": 6437155,
     "counted": 1.0,
     "windows": 71,
     "deciles": "9210 9210 9210 9210 9210 9210 9210 9210 9211",
     "starts": []
    },
    {
     "name": "r0224",
     "r": -1.0,
     "total": 3552947,
     "counted": 1.0,
     "windows": 71,
     "deciles": "6504 6504 6504 6504 6519 7257 8279 9573 9904",
     "starts": []
    },
    {
     "name": "syscalls",
     "r": -0.0011,
     "total": 58,
     "counted": 1.0,
     "windows": 71,
     "deciles": "0 0 0 0 0 0 7 71 95",
     "starts": []
    }
   ],
   "totals": {},
   "parts_ns": "38032219 45507291 37774154 38823093 37805105 44999998 38818459 40612743",
   "parts_user_ns": "35849835 43993312 37774154 38823093 37805105 44999998 38818459 39789268",
   "parts_faults": "0 0 0 0 0 0 0 0",
   "calls": {
    "execve": "1 0 0 0 0 0 0 0",
    "brk": "3 0 0 0 0 0 0 0",
    "mmap": "8 0 0 0 0 0 0 0",
    "access": "1 0 0 0 0 0 0 0",
    "openat": "4 0 0 0 0 0 0 0",
    "newfstatat": "3 0 0 0 0 0 0 0",
    "close": "3 0 0 0 0 0 0 1",
    "read": "3 0 0 0 0 0 0 0",
    "pread64": "2 0 0 0 0 0 0 0",
    "arch_prctl": "1 0 0 0 0 0 0 0",
    "set_tid_address": "1 0 0 0 0 0 0 0",
    "set_robust_list": "1 0 0 0 0 0 0 0",
    "rseq": "1 0 0 0 0 0 0 0",
    "mprotect": "3 0 0 0 0 0 0 0",
    "prlimit64": "1 0 0 0 0 0 0 0",
    "munmap": "1 0 0 0 0 0 0 0",
    "getrandom": "1 0 0 0 0 0 0 0",
    "ioctl": "2 3 1 2 2 3 1 3",
    "write": "0 0 0 0 0 0 0 1",
    "exit_group": "0 0 0 0 0 0 0 1"
   }
  },
  {
   "program": "drive",
   "wall_ns": 324528323,
   "cpu_ns": 322243323,
   "slices": 325,
   "reference_total": 644125042,
   "user_share": 0.9907,
   "speed": 1998877854,
   "speed_deciles": "13816 13816 13816 14106 14426 14861 14914 14914 14914",
   "shape": {
    "processes": 1,
    "threads": 1
   },
   "fitness": {
    "flaw": null,
    "extent": "whole",
    "exit_status": 0,
    "signal": 0,
    "child_signal": 0
   },
   "events": [
    {
     "name": "r0124",
     "r": 1.0,
     "total": 6441228,
     "counted": 1.0,
     "windows": 70,
     "deciles": "9210 9210 9210 9210 9210 9210 9210 9210 9211",
     "starts": []
    },
    {
     "name": "r0224",
     "r": -1.0,
     "total": 3544739,
     "counted": 1.0,
     "windows": 70,
     "deciles": "6504 6504 6504 6504 6504 6826 8537 9520 9904",
     "starts": []
    },
    {
     "name": "syscalls",
     "r": -0.0075,
     "total": 58,
     "counted": 1.0,
     "windows": 70,
     "deciles": "0 0 0 0 0 0 0 50 119",
     "starts": []
    }
   ],
   "totals": {},
   "parts_ns": "38397372 44807038 38818558 38000032 38776798 44803081 37800244 40840200",
   "parts_user_ns": "36452963 44807038 38818558 38000032 38776798 44803081 37800244 39820370",
   "parts_faults": "0 0 0 0 0 0 0 0",
   "calls": {
    "execve": "1 0 0 0 0 0 0 0",
    "brk": "3 0 0 0 0 0 0 0",
    "mmap": "8 0 0 0 0 0 0 0",
    "access": "1 0 0 0 0 0 0 0",
    "openat": "4 0 0 0 0 0 0 0",
    "newfstatat": "3 0 0 0 0 0 0 0",
    "close": "3 0 0 0 0 0 0 1",
    "read": "3 0 0 0 0 0 0 0",
    "pread64": "2 0 0 0 0 0 0 0",
    "arch_prctl": "1 0 0 0 0 0 0 0",
    "set_tid_address": "1 0 0 0 0 0 0 0",
    "set_robust_list": "1 0 0 0 0 0 0 0",
    "rseq": "1 0 0 0 0 0 0 0",
    "mprotect": "3 0 0 0 0 0 0 0",
    "prlimit64": "1 0 0 0 0 0 0 0",
    "munmap": "1 0 0 0 0 0 0 0",
    "getrandom": "1 0 0 0 0 0 0 0",
    "ioctl": "2 3 1 2 2 3 1 3",
    "write": "0 0 0 0 0 0 0 1",
    "exit_group": "0 0 0 0 0 0 0 1"
   }
  },
  {
   "program": "drive",
   "wall_ns": 323976444,
   "cpu_ns": 322428227,
   "slices": 325,
   "reference_total": 644781741,
   "user_share": 0.9907,
   "speed": 1999768280,
   "speed_deciles": "13816 13816 13816 13981 14595 14791 14914 14914 14914",
   "shape": {
    "processes": 1,
    "threads": 1
   },
   "fitness": {
    "flaw": null,
    "extent": "whole",
    "exit_status": 0,
    "signal": 0,
    "child_signal": 0
   },
   "events": [
    {
     "name": "r0124",
     "r": 1.0,
     "total": 6447796,
     "counted": 1.0,
     "windows": 71,
     "deciles": "9210 9210 9210 9210 9210 9210 9210 9210 9211",
     "starts": []
    },
    {
     "name": "r0224",
     "r": -1.0,
     "total": 3545071,
     "counted": 1.0,
     "windows": 71,
     "deciles": "6504 6504 6504 6504 6589 7650 8196 9515 9904",
     "starts": []
    },
    {
     "name": "syscalls",
     "r": 0.0031,
     "total": 58,
     "counted": 1.0,
     "windows": 71,
     "deciles": "0 0 0 0 0 0 13 76 93",
     "starts": []
    }
   ],
   "totals": {},
   "parts_ns": "38881761 44000048 38823886 38788074 37795855 44803320 38911274 40424009",
   "parts_user_ns": "36540214 44000048 38823886 38788074 37795855 44803320 38911274 39822399",
   "parts_faults": "0 0 0 0 0 0 0 0",
   "calls": {
    "execve": "1 0 0 0 0 0 0 0",
    "brk": "3 0 0 0 0 0 0 0",
    "mmap": "8 0 0 0 0 0 0 0",
    "access": "1 0 0 0 0 0 0 0",
    "openat": "4 0 0 0 0 0 0 0",
    "newfstatat": "3 0 0 0 0 0 0 0",
    "close": "3 0 0 0 0 0 0 1",
    "read": "3 0 0 0 0 0 0 0",
    "pread64": "2 0 0 0 0 0 0 0",
    "arch_prctl": "1 0 0 0 0 0 0 0",
    "set_tid_address": "1 0 0 0 0 0 0 0",
    "set_robust_list": "1 0 0 0 0 0 0 0",
    "rseq": "1 0 0 0 0 0 0 0",
    "mprotect": "3 0 0 0 0 0 0 0",
    "prlimit64": "1 0 0 0 0 0 0 0",
    "munmap": "1 0 0 0 0 0 0 0",
    "getrandom": "1 0 0 0 0 0 0 0",
    "ioctl": "2 3 1 2 2 3 2 2",
    "write": "0 0 0 0 0 0 0 1",
    "exit_group": "0 0 0 0 0 0 0 1"
   }
  }
 ]
}
