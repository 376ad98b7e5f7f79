import { Controller, Get, VERSION_NEUTRAL } from '@nestjs/common';
import { Public } from '@auth';

@Public()
@Controller({ version: VERSION_NEUTRAL })
export class HealthController {
  @Get('health')
  health() {
    return 'handler-ran';
  }

  @Get(['about', 'version'])
  about() {
    return 'handler-ran';
  }
}
