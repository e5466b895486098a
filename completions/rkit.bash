# Completion of rkit's tools for bash. Each tool works out its own candidates; this file only unquotes and quotes.

# Splits the command into `words` without evaluating any of it. Sets `cursor` to the index of the word being completed,
# `typed` to its text so far, `kept` to the part of that which readline will not replace, and `open` to an open quote.
_rkit_split() {
  local i char word='' quote='' started='' escaped='' before='' before_quote=''
  for ((i = 0; i <= ${#COMP_LINE}; i++)); do
    if ((i == COMP_POINT)); then
      cursor=${#words[@]} typed=$word open=$quote kept=$before started=1
      [[ $quote ]] && kept=$before_quote
    fi
    char=${COMP_LINE:i:1}
    if [[ $escaped ]]; then
      word+=$char escaped=''
    elif [[ $char == "\\" && $quote != "'" ]]; then
      escaped=1
    elif [[ $quote ]]; then
      if [[ $char == "$quote" ]]; then quote=''; else word+=$char; fi
    elif [[ $char == [\"\'] ]]; then
      quote=$char before_quote=$word started=1
    elif [[ $char == [[:space:]] ]]; then
      [[ $started$word ]] && words+=("$word")
      word='' started='' before=''
    else
      word+=$char
      [[ $char == [=:] && $COMP_WORDBREAKS == *"$char"* ]] && before=$word
    fi
  done
  words+=("$word")
  words[cursor]=$typed
}

_rkit() {
  local words=() answer=() cursor typed kept open word
  _rkit_split
  mapfile -t answer < <("${words[0]/#\~\//$HOME/}" --complete "$((cursor - 1))" "${words[@]:1}" 2>/dev/null </dev/null)
  COMPREPLY=()
  if [[ ${answer[0]-} == files ]]; then
    compopt -o filenames
    mapfile -t COMPREPLY < <(compgen -f -- "${typed#"$kept"}")
  fi
  for word in "${answer[@]:1}"; do
    word=${word%%$'\t'*}
    word=${word#"$kept"}
    [[ $word == *= ]] && compopt -o nospace
    # A name from a model may hold anything, and bash inserts a candidate as it is.
    if [[ $word == *[^[:alnum:]_,=:./-]* ]]; then
      printf -v word %q "$word"
      # Readline swaps an open quote for the candidate's first, and takes its last as closing. So each needs a pair.
      word=$open$open$word$open$open
    fi
    COMPREPLY+=("$word")
  done
}

complete -F _rkit rcmp rcollide rconv rdyn rfk rgait rik rjac rlqr rmodel rmotor rpd rplan rplot rsmooth rtraj
