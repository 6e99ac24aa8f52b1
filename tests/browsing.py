"""A real browser, and the page's real server."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

QUIET = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"  # noqa: E501


def chromium(**preferences):
    driver = shutil.which("chromedriver") or pytest.skip("Chromium's driver is not installed")
    options = webdriver.ChromeOptions()
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in QUIET.split() + ["no-sandbox"] * is_root:
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", preferences)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def shown(page, selector):
    return [element.text for element in page.find_elements(By.CSS_SELECTOR, selector)]


@contextmanager
def served(*arguments, **options):
    """The address of `unigraphy serve`, and its process."""
    command = [
        sys.executable,
        "-m",
        "unigraphy",
        "serve",
        *map(str, arguments),
        "--port",
        "0",
        "--no-browser",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as server:
        try:
            line = server.stderr.readline()
            address = re.search(r"(http://\S+)/ ", line)
            assert address, line
            yield address[1], server
        finally:
            server.terminate()
