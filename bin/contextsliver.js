#!/usr/bin/env node
'use strict';

require('../crates/napi/js/cli.js')(process.argv.slice(2));
