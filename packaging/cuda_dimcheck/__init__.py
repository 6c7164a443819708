"""dimcheck's GPU runtime. The commands dimcheck and dimcheck-clangd are installed beside Python."""
