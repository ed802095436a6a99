# shellcheck shell=bash
# As BASH_ENV, this makes trouble in a run's job number $TROUBLE_AT. The run must be a process group of its own.
if [[ ${BASH_EXECUTION_STRING:-} == *'"function":'* ]]; then
    echo >>"$TROUBLE_COUNT"
    if [ "$(wc -l <"$TROUBLE_COUNT")" = "$TROUBLE_AT" ]; then
        case $TROUBLE in
        "no room") ulimit -f 0 ;;
        "job killed") kill -9 $$ ;;
        "job killed after writing") trap 'kill -9 $$' EXIT ;;
        "run killed") kill -9 0 ;;
        "run killed after writing") trap 'kill -9 0' EXIT ;;
        esac
    fi
fi
