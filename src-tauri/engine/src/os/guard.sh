# Ends the process group $1 and all that descends from it, once stdin closes. Fettle closes stdin to stop a
# runner, and the system closes it when Fettle dies, so a cancel, a timeout, a quit and a crash share this path.
group=$1
PATH=$PATH:/usr/bin:/bin

# Prints who is still alive among the group, the processes in $1, and their descendants. Runners start commands
# in sessions of their own, which a signal to the group does not reach.
family() {
  ps -A -o pid= -o ppid= -o pgid= -o stat= | awk -v group="$group" -v known=" $1 " '
    $4 !~ /^Z/ {
      parent[$1] = $2
      if ($3 == group || index(known, " " $1 " ")) member[$1] = 1
    }
    END {
      do {
        grew = 0
        for (pid in parent) if (!(pid in member) && (parent[pid] in member)) grew = member[pid] = 1
      } while (grew)
      for (pid in member) printf "%s ", pid
    }'
}

# Waits a little over a second for the family to go.
linger() {
  for pause in 0.01 0.02 0.03 0.04 0.05 0.05 0.1 0.2 0.3 0.5; do
    [ -n "$alive" ] || return
    sleep "$pause"
    alive=$(family "$alive")
  done
}

read -r _
alive=$(family "")
kill -s TERM -- "-$group" $alive
linger
kill -s KILL -- "-$group" $alive
linger
