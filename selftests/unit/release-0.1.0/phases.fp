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
   "wall_ns": 326550624,
   "cpu_ns": 323967759,
   "slices": 327,
   "reference_total": 647917853,
   "user_share": 0.9846,
   "speed": 1999945473,
   "speed_deciles": "13816 13816 13816 14025 14489 14850 14914 14914 14914",
   "shape": {
    "processes": 1,
    "threads": 1
   },
   "events": [
    {
     "name": "r0124",
     "r": 1.0,
     "total": 6479153,
     "counted": 1.0,
     "windows": 71,
     "deciles": "9210 9210 9210 9210 9210 9210 9210 9210 9211",
     "starts": []
    },
    {
     "name": "r0224",
     "r": -1.0,
     "total": 3560436,
     "counted": 1.0,
     "windows": 71,
     "deciles": "6504 6504 6504 6504 6504 7065 8330 9582 9904",
     "starts": []
    },
    {
     "name": "syscalls",
     "r": -0.0023,
     "total": 58,
     "counted": 1.0,
     "windows": 71,
     "deciles": "0 0 0 0 0 0 0 55 113",
     "starts": []
    }
   ],
   "totals": {},
   "parts_ns": "38534364 45000022 37581709 38787217 44790307 38776702 37999970 42497468",
   "parts_user_ns": "35787496 45000022 37581709 38787217 44790307 38776702 37999970 39784782",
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
    "ioctl": "2 3 1 2 3 2 1 3",
    "write": "0 0 0 0 0 0 0 1",
    "exit_group": "0 0 0 0 0 0 0 1"
   }
  },
  {
   "program": "drive",
   "wall_ns": 330255222,
   "cpu_ns": 324454915,
   "slices": 330,
   "reference_total": 648239692,
   "user_share": 0.9786,
   "speed": 1997934573,
   "speed_deciles": "13816 13816 13816 13964 14478 14859 14914 14914 14914",
   "shape": {
    "processes": 1,
    "threads": 1
   },
   "events": [
    {
     "name": "r0124",
     "r": 1.0,
     "total": 6482367,
     "counted": 1.0,
     "windows": 71,
     "deciles": "9210 9210 9210 9210 9210 9210 9210 9210 9211",
     "starts": []
    },
    {
     "name": "r0224",
     "r": -1.0,
     "total": 3571020,
     "counted": 1.0,
     "windows": 71,
     "deciles": "6504 6504 6504 6504 6504 7036 8298 9616 9904",
     "starts": []
    },
    {
     "name": "syscalls",
     "r": -0.0037,
     "total": 58,
     "counted": 1.0,
     "windows": 71,
     "deciles": "0 0 0 0 0 0 5 72 106",
     "starts": []
    }
   ],
   "totals": {},
   "parts_ns": "38839138 44683709 37785411 38619927 44782190 37999990 38759724 42984826",
   "parts_user_ns": "35959226 44683709 37785411 38619927 44782190 37999990 37759750 40785070",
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
    "ioctl": "2 3 1 2 3 2 1 3",
    "write": "0 0 0 0 0 0 0 1",
    "exit_group": "0 0 0 0 0 0 0 1"
   }
  },
  {
   "program": "drive",
   "wall_ns": 329763646,
   "cpu_ns": 323913753,
   "slices": 330,
   "reference_total": 647604987,
   "user_share": 0.9816,
   "speed": 1999313030,
   "speed_deciles": "13816 13816 13816 13834 14620 14821 14914 14914 14914",
   "shape": {
    "processes": 1,
    "threads": 1
   },
   "events": [
    {
     "name": "r0124",
     "r": 1.0,
     "total": 6476024,
     "counted": 1.0,
     "windows": 72,
     "deciles": "9210 9210 9210 9210 9210 9210 9210 9210 9211",
     "starts": []
    },
    {
     "name": "r0224",
     "r": -1.0,
     "total": 3561499,
     "counted": 1.0,
     "windows": 72,
     "deciles": "6504 6504 6504 6504 6530 7404 8085 9590 9904",
     "starts": []
    },
    {
     "name": "syscalls",
     "r": -0.0014,
     "total": 58,
     "counted": 1.0,
     "windows": 72,
     "deciles": "0 0 0 0 0 0 8 72 95",
     "starts": []
    }
   ],
   "totals": {},
   "parts_ns": "38227108 44585689 38787471 38000004 44785315 38789447 38781779 41956940",
   "parts_user_ns": "35423623 44585689 38787471 38000004 44785315 38789447 37781774 39787817",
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
    "ioctl": "2 3 1 2 3 2 1 3",
    "write": "0 0 0 0 0 0 0 1",
    "exit_group": "0 0 0 0 0 0 0 1"
   }
  }
 ]
}
