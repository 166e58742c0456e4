#!/bin/sh
# Starts JupyterLab on a folder of its own, with no news, no updates and no extension store.
set -e
mkdir -p "$TMPDIR/files" "$TMPDIR/home"
cd "$TMPDIR/files"
HOME="$TMPDIR/home" exec jupyter-lab --no-browser --allow-root --ip 127.0.0.1 --port 47383 \
  --IdentityProvider.token=pass123 --LabApp.news_url=None --LabApp.extension_manager=readonly \
  --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
