// For a compile database that names only this folder.
#include "../libraries/dimcheck/cooperative_groups.h"
