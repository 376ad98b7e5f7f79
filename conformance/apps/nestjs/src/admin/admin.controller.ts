import { Controller, Delete, Get, Post, Put, UseGuards } from '@nestjs/common';
import { HoldsRole, Public, Role, Roles, RolesGuard, StaffGuard } from '@auth';

@Controller('admin')
@UseGuards(RolesGuard)
@Roles(Role.Admin)
export class AdminController {
  @Get('members')
  members() {
    return 'handler-ran';
  }

  @Roles(Role.Editor)
  @Put('notice')
  notice() {
    return 'handler-ran';
  }

  @Delete('cache')
  @UseGuards(new StaffGuard())
  clearCache() {
    return 'handler-ran';
  }

  @Post('newsletter')
  @UseGuards(HoldsRole(Role.Editor))
  newsletter() {
    return 'handler-ran';
  }
}

// No module lists this controller, so it serves nothing.
@Public()
@Controller('setup')
export class SetupController {
  @Post()
  install() {
    return 'handler-ran';
  }
}
