#include "checks/LaunchReport.h"
