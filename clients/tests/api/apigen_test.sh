#!/usr/bin/env bash
# apigen_test.sh APIGEN: what each directive of a template gives, and that a faulty template leaves no file.
set -euo pipefail
apigen=$1
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

# gives TEMPLATE TEXT [NAME=VALUE...]
gives() {
    printf '%b' "$1" >template
    "$apigen" template file "${@:3}"
    diff <(printf '%b' "$2") file
}

# refuses TEMPLATE MESSAGE
refuses() {
    printf '%b' "$1" >template
    if "$apigen" template refused 2>message || [[ -e refused ]]; then
        echo "It took: $1"
        exit 1
    fi
    grep -F "$2" message
}

gives '@a@ @@param @b@' 'x @param <x>' a=x 'b=<@a@>'
gives '@# gone\n@define a@x@end@\n  @if a@\n@a@\n  @else@\nno\n  @end@\n' 'x\n'
gives '@if a@1@end@@if !a@2@end@@if b=x|yz@3@end@@if b=y@4@else@5@end@' '235' a=0 'b=xy yz'
gives '@if a@@define a@inner@end@@a@ @end@@a@' 'inner outer' a=outer
gives '@for p q in a -, b c@[@p@@q@]@end@@for p in list@@p@@end@' '[a][bc]12' 'list=1, 2'

# One row in its forms, and in each of two spellings.
gives '@for function@@if family=?trtri%@@function@:@count@ @end@@end@' \
    'rocblas_ztrtri:8 rocblas_ztrtri_batched:9 rocblas_ztrtri_strided_batched:11 ' face=rocblas soname=5 only_precision=z
gives '@for face in fortran, cblas@@for function@@if stem=isamax@@prototype@\n@end@@end@@end@' \
    'int isamax(const int *n, const float *x, const int *incx)\nsize_t cblas_isamax(int n, const float *x, int incx)\n'

# A file that would not change keeps its time.
touch -d 2000-01-01 file
"$apigen" template file
[[ $(date -r file +%Y) == 2000 ]]

refuses '@nothing@' "no variable 'nothing'"
refuses 'a @ b' 'no second at sign'
refuses '@if soname@ a' 'has no end'
refuses 'a@end@b' 'ends no block'
refuses '@for parameter@@end@' "no list 'parameter'"
refuses '@for a b in x y, z@@end@' 'has no b'
refuses '@define face@none@end@@for function@@end@' "no face 'none'"
