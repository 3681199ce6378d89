# shellcheck shell=bash disable=SC2154
# The compiler for Windows, and the check of what it makes of AVX. Source it after tools/core.sh.

mingw=x86_64-w64-mingw32-g++-posix

# Prints the flags that the package gets on Windows, if this is the compiler that R names.
configured_flags() (
  cd "$(mktemp -d -p "$scratch")" || exit
  mkdir bin src
  cp "$OLDPWD/src/Makevars" src
  printf '#!/bin/sh\necho %s\n' "$1" > bin/R
  chmod +x bin/R
  R_HOME=$PWD sh "$OLDPWD/configure.win" > /dev/null
  makevars=src/Makevars.win
  [ -f "$makevars" ] || makevars=src/Makevars
  make -s -f "$makevars" --eval 'flags: ; @echo $(PKG_CXXFLAGS)' flags
)
read -ra windows_flags < <(configured_flags "$mingw")

# count PATTERN FILE...: the instructions that match.
count() { x86_64-w64-mingw32-objdump -d --no-show-raw-insn "${@:2}" | { grep -cE "$1" || true; }; }

# Moves between memory and a wide register that fault unless the address is aligned.
aligned_move='vmov(ap[sd]|dqa|nt)[a-z0-9]* +(.*[(].*%[yz]mm|.*%[yz]mm.*[(])'

# expect DESCRIPTION COUNT -eq|-gt LIMIT
expect() {
  printf '%-72s %6d\n' "$1" "$2"
  test "${@:2}" || { echo "FAILED: the count must be $3 $4."; exit 1; }
}

expect_safe_avx() {
  expect "Instructions on 256-bit registers" "$(count %ymm "$@")" -gt 0
  expect "Instructions on 512-bit registers" "$(count %zmm "$@")" -gt 0
  expect "Aligned moves of either between register and memory" "$(count "$aligned_move" "$@")" -eq 0
}

# A passing run shows nothing, since the stack may be aligned by luck; nor does a clean listing,
# unless the search can find such a move and the assembler is what removes it.
inspect_windows() {
  local folder=$scratch/inspect source
  mkdir "$folder"
  cat > "$folder/planted.cpp" << 'END'
asm("vmovapd %ymm0, (%rsp); vmovaps 32(%rbp), %ymm1; vmovdqa %ymm2, (%rax);"
    "vmovapd %zmm0, (%rsp); vmovdqa64 64(%rbp), %zmm17");
END
  "$mingw" -c "$folder/planted.cpp" -o "$folder/plain.obj"
  "$mingw" "${windows_flags[@]}" -c "$folder/planted.cpp" -o "$folder/mended.obj"
  expect "Of 5 planted aligned moves, those found" "$(count "$aligned_move" "$folder/plain.obj")" -eq 5
  expect "Those left with the flags from configure.win" \
    "$(count "$aligned_move" "$folder/mended.obj")" -eq 0

  # Stands for a compiler whose assembler, from before binutils 2.38, fails on the option.
  local old=$folder/old-compiler old_flags
  printf '#!/bin/sh\ncase "$*" in *-muse-unaligned*) exit 1;; esac\nexec %s "$@"\n' "$mingw" > "$old"
  chmod +x "$old"
  read -ra old_flags < <(configured_flags "$old")

  for source in "${instruction_sets[@]}"; do
    "$mingw" "${core_flags[@]}" "${windows_flags[@]}" -O2 -c "$source" -o "$folder/${source##*/}.o"
    "$old" "${core_flags[@]}" "${old_flags[@]}" -O2 -c "$source" -o "$folder/${source##*/}.old"
  done
  expect_safe_avx "$folder"/*.o
  expect "Instructions on wide registers, if the assembler lacks the option" \
    "$(count '%[yz]mm' "$folder"/*.old)" -eq 0
}
