#!/usr/bin/env bash
# An install over AMD's rocBLAS loses nothing, and crocblas-uninstall gives back the very tree that was there.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
tree="$scratch/a rocm"

# amd_package VERSION: as a package manager does, it replaces whatever has its files' names.
amd_package() (
    mkdir -p "$tree"/{bin,include/rocblas,lib/rocblas/library} && cd "$tree" || exit
    for file in "lib/librocblas.so.5.$1" lib/rocblas/library/TensileLibrary.dat include/rocblas/rocblas.h bin/rocblas-bench; do
        rm -f "$file"
        echo "AMD's $1" >"$file"
    done
    chmod 750 bin/rocblas-bench
    ln -sf "librocblas.so.5.$1" lib/librocblas.so.5
    ln -sf librocblas.so.5 lib/librocblas.so
)
contents() (
    cd "$tree" || exit
    find . -type d -printf '%p\n' -o -printf '%p %m %T@ %l\n' -type f -exec cksum {} + | sort
)
install_part() { cmake --install "$bin/.." --prefix "$tree" "$@"; }
is_as_before() { contents | diff before - >output || fail "$1"; }

# A second install must not take the first one's files for AMD's, and each component joins the same record.
amd_package 2
echo "AMD's" >"$tree/lib/libclblast.so.1"
contents >before
expect 0 'Setting aside: .*/lib/librocblas.so.5.2$' install_part
also 'Setting aside' 5
expect 0 'ELF' head -c 4 "$tree/lib/librocblas.so"
expect 0 'To undo' install_part --component runtime --strip
also 'Setting aside' 0
expect 0 'Setting aside: .*/libclblast.so.1$' install_part --component clblast
expect 2 '^usage' "$tree/bin/crocblas-uninstall" now
mv "$tree" moved
expect 0 'put back 6 files' moved/bin/crocblas-uninstall
mv moved "$tree"
is_as_before "the tree differs after the uninstall"

# An upgrade of AMD's package overwrites ours. Its files must outlast the uninstall, with or without another install.
for is_installed_again in false true; do
    rm -r "$tree"
    amd_package 2
    expect 0 'Setting aside' install_part --component devel
    expect 0 'Setting aside' install_part --component runtime
    amd_package 3
    if $is_installed_again; then
        expect 0 'Setting aside: .*/librocblas.so.5.3$' install_part --component runtime
    fi
    expect 0 '^Newer files' "$tree/bin/crocblas-uninstall"
    expect 0 "^AMD's 3\$" cat "$tree/lib/librocblas.so" "$tree/include/rocblas/rocblas.h"
    also "^AMD's 3\$" 2
    expect 0 "^AMD's 2\$" cat "$tree/share/crocblas/installed/replaced/include/rocblas/rocblas.h"
done

# A prefix that the install made goes with it, but for what the user has put there.
expect 0 'To undo' cmake --install "$bin/.." --prefix new --component runtime
expect 0 'put back 0 files' new/bin/crocblas-uninstall
expect 2 'No such file' env LC_ALL=C ls new
expect 0 'To undo' cmake --install "$bin/.." --prefix new --component runtime
touch new/lib/mine
expect 0 'put back 0 files' new/bin/crocblas-uninstall
expect 0 '^new/lib/mine$' find new -mindepth 1
also . 2

# A tree staged for a package gets no record.
expect 0 'librocblas.so.5' env DESTDIR="$scratch/staged" cmake --install "$bin/.." --component runtime
expect 0 'librocblas.so.5' find staged
also 'install' 0
finish
