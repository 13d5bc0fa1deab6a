#!/usr/bin/env bash
# Users' text stays text in the bench's tables and charts, and comes back as it was.
chart=$(realpath "$(dirname "$0")/../../bench/chart")
source "$(dirname "$0")/../expect.sh"

table() {
    "$bin/gfxsim" --arch "$target" -- "$bin/rocblas-bench" --workspace 0 "$@"
}

cat >names.yaml <<'END'
- {M: 1, N: 2, K: 3, name: ["#1 decode", "=1+1", "+a", "-a", "@a", "'=a", " =a ", "\t=a", "a;=1", "a\n#b,\"c\"", "it's", "5\" disk"]}
END
table --yaml names.yaml --splits 1 | grep -v '^# ' >first.csv
expect 0 '^"#1 decode",f32,N,N,1,2,3,' cat first.csv
also "^('=1\+1|'\+a|'-a|'@a|''=a|\"' =a \"|\"'.=a\"|\"a;=1\"|it's),f32,N,N,1,2,3,1,0," 9
groups() {
    sed 's/,f32,N,N,1,2,3,1,/@/' "$1" | tr '\n' '|' | sed -E 's/@([01])[^|]*\|/@\1\n/g' | grep '@0$' | sed 's/.*error|//' | uniq
}
table --shapes first.csv 2>/dev/null | grep -v '^# ' >second.csv
diff <(groups first.csv) <(groups second.csv) >output && (($(groups second.csv | wc -l) == 12)) || fail 'a group changed'
expect 0 "^'=1\+1," table --shapes first.csv --name_filter '=1'

# Comments, and what only looks like them.
printf '%s\n' 'group;m;n;k' '# a remark, "open' '"# as a spreadsheet; saves it";;;' '#off;9;9;9' '"#1";1;2;3' '5" disk;1;2;4' >shapes.csv
expect 0 '^"#1",f32,N,N,1,2,3,' table --shapes shapes.csv
also '^"5"" disk",f32,N,N,1,2,4,' 1
also ',f32,' 2
also '^shapes.csv:4: taking this line for a comment' 1
also '^shapes.csv' 1
printf '%s\n' 'note,m,n,k' '"two' 'lines",1,2,3' '"#2",1,2,x' >shapes.csv
expect 1 "shapes.csv:4: K is 'x'" table --shapes shapes.csv
for cell in '#DIV/0!' '#N/A' '"#NAME?"'; do
    printf '%s\n' m,n,k '#2 is a comment' "$cell,2,3" 1,2,3 >shapes.csv
    expect 1 "shapes.csv:3: M is '#" table --shapes shapes.csv
done

cat >a=b.csv <<'END'
# Device ID 0 : R&D <b> "1" sm_90a
# cuBLAS 1
group,type,transa,transb,m,n,k,batch,pinned,kernel,splits,us,tflops,error,cublas_us,cublas_tflops,cublas_error,ratio
"#1, ""a""
# b",f32,N,N,1,2,3,1,0,k,1,1,1,0,4,1,0,4.000
,f32,N,N,1,2,3,1,0,k,1,1,1,0,1,1,0,1.000
,f32,N,N,1,2,3,1,1,k,1,1,1,0,9,1,0,9.000
END
sed '1s/^/\xef\xbb\xbf/; s/,/;/g; s/$/\r/' a=b.csv >saved.csv
for file in a=b.csv saved.csv; do
    expect 0 '>GEMM speed as a multiple of cuBLAS 1, on R&amp;D &lt;b&gt; "1"<' "$chart" $file </dev/null
    also '^<circle' 2
    also '>(2.50|1.00|2.00)<' 3
done
sed -i 's/4\.000/4,000/' saved.csv
expect 1 "saved.csv:5: the ratio '4,000' is not a number" "$chart" saved.csv
"$chart" a=b.csv >/dev/full 2>output && fail 'a lost chart had status 0'
finish
