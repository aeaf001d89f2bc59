# For XMOS's xcommon build. energy-ls needs none of it, but takes the defines from here.
TARGET = STARTKIT
APP_NAME = level_meter
XCC_FLAGS = -O2 -DBANDS=3

XMOS_MAKE_PATH ?= ../..
-include $(XMOS_MAKE_PATH)/xcommon/module_xcommon/build/Makefile.common
